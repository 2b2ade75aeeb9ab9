"""The stages around a model."""
