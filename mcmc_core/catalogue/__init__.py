"""The targets and samplers that pickers, the command and the tests offer."""
