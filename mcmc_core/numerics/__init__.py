"""Laws, quadrature and numerical stand-ins. Only this part uses scipy, imported where it is called."""
