"""From a log density to draws that can be trusted: modes, fitted proposals, stopping and `sample`."""
