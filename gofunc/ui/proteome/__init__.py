"""The pages of a project that starts from sequences."""
