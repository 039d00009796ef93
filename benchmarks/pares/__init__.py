"""This product beside MLflow and Phoenix, on the same traces in one run."""
