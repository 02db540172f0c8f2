"""From Python source to IR: a partial evaluator that runs what is known at build time, and emits the rest."""
