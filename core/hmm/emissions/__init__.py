"""The emission families p(x | φ_k). A new one is a subclass of `Emission`, and nothing else."""
