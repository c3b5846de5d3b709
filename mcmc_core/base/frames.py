"""Results as pandas frames, and as tables in a notebook. pandas is imported on first use, as it is slow."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

_ROWS_SHOWN, _COLUMNS_SHOWN = 60, 20


def frame(columns: Mapping[str, Any], index: Mapping[str, Any]) -> Any:
    """A `pandas.DataFrame`. `index` holds the columns that name its rows."""
    import pandas as pd

    names = pd.DataFrame(index).set_index(list(index)).index
    return pd.DataFrame(columns, index=names)


class Tabular(ABC):
    """A notebook shows such a result as its frame, with its remarks beneath."""

    @abstractmethod
    def to_frame(self) -> Any: ...

    def _remarks(self) -> Iterable[str]:
        return ()

    def _repr_html_(self) -> str:
        table = self.to_frame().to_html(max_rows=_ROWS_SHOWN, max_cols=_COLUMNS_SHOWN, notebook=True)
        return "".join([table, *(f"<p>{escape(remark)}</p>" for remark in self._remarks())])
