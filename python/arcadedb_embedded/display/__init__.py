"""Results as tables and drawings, and the IPython magics. The package imports none of this until it is used."""
