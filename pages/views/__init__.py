"""The parts of the Lab around its stage."""
