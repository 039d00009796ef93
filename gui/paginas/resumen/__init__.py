"""Resumen: the headline figures, what to do, the models and the charts."""
