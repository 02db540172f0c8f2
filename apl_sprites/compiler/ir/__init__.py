"""The typed intermediate representation that every stage of the compiler reads and writes."""
