"""`mcmc-lab site`: the course as static files."""

import argparse
from pathlib import Path

from mcmc_lab.standalone.site import site_files
from mcmc_lab.standalone.site.folder import write_site
from mcmc_lab.workshop.handout import web_address


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a new or empty folder, or one that this command wrote")
    parser.add_argument("--app-url", metavar="URL", help="a dashboard to link to, for what needs Python")
    parser.add_argument("--site-url", metavar="URL", help="where the site will be, for the handouts' QR code")
    parser.add_argument("--solutions", action="store_true", help="publish the solutions and answers too")


def run(args: argparse.Namespace) -> None:
    app_url, site_url = (web_address(url) if url else "" for url in (args.app_url, args.site_url))
    count = write_site(args.folder, site_files(app_url=app_url, site_url=site_url, solutions=args.solutions))
    print(f"Wrote {count} files. Open {args.folder / 'index.html'}, or put the folder on any web server.")
