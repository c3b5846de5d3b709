"""The dashboard, timed in Chromium and under the load of a room. Linux only; all of it on loopback."""
