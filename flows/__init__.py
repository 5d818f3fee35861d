"""Prefect flows around the stages, and MLflow tracking."""
