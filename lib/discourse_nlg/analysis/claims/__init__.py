"""Each paper's claims, with the measurement that tests each one."""
