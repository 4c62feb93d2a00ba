"""The views of the HMM and EM pages."""
