"""Streamlit draws a moved element before it removes the old one, so for a moment a locator can match twice.

Playwright waits for a missing element, but gives up at once on two. This makes it wait for those as well.
"""

import time
from functools import wraps

from playwright.sync_api import Error, Locator, LocatorAssertions

_ACTIONS = (
    "blur",
    "bounding_box",
    "check",
    "click",
    "fill",
    "focus",
    "get_attribute",
    "inner_text",
    "input_value",
    "press",
)
_PATIENCE = 30  # seconds; two elements that both stay are still a failure


def _waiting(method):
    @wraps(method)
    def again_while_doubled(*arguments, **options):
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                return method(*arguments, **options)
            except (AssertionError, Error) as error:
                if "strict mode violation" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    return again_while_doubled


def wait_out_stale_elements():
    assertions = [name for name in vars(LocatorAssertions) if name.startswith(("to_", "not_to_"))]
    for kind, names in (Locator, _ACTIONS), (LocatorAssertions, assertions):
        for name in names:
            setattr(kind, name, _waiting(getattr(kind, name)))
