"""From records to true texts: a model words some fields once, and a program fills them in."""
