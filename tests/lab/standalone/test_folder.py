import errno

import pytest

from mcmc_core import InputError
from mcmc_lab.cli import main
from mcmc_lab.standalone.site.folder import write_site

OLD = [("index.html", "old"), ("runs/gone.js", "old")]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text()
        for path in folder.rglob("*.*")
        if path.is_file()
    }


def test_a_new_build_replaces_the_old_one_whole(tmp_path):
    write_site(tmp_path, OLD)
    (tmp_path / ".DS_Store").write_text("")
    write_site(tmp_path, [("index.html", "new")])
    assert contents(tmp_path)["index.html"] == "new" and "runs/gone.js" not in contents(tmp_path)


@pytest.mark.parametrize("built_before", [False, True])
@pytest.mark.parametrize("name", ["thesis.tex", "runs/mine.js", ".git/config"])
def test_a_folder_with_other_files_is_refused_before_any_work(tmp_path, capsys, built_before, name):
    if built_before:
        write_site(tmp_path, OLD)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert main(["site", str(tmp_path)]) == 2
    assert name in capsys.readouterr().err and contents(tmp_path) == before


def test_someone_elses_index_page_is_not_ours(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match=r"index\.html"):
        write_site(tmp_path, OLD)


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_build_leaves_the_old_site_whole_and_no_new_folder(tmp_path, fault):
    def failing():
        yield "index.html", "new"
        raise fault

    write_site(tmp_path / "site", OLD)
    before = contents(tmp_path)
    for name in ("site", "another"):
        with pytest.raises((InputError, KeyboardInterrupt)):
            write_site(tmp_path / name, failing())
    assert contents(tmp_path) == before and not (tmp_path / "another").exists()
