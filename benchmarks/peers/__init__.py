"""MCMC Lab beside the samplers that people would use instead. The method is in docs/performance.md."""
