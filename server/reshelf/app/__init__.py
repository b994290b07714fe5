"""The application layer: one module for each use. Routes and commands call only this."""
