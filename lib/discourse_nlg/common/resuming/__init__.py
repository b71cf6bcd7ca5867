"""What a run keeps as it goes, so that it can resume after an interruption."""
