"""The parts that a learning study's figures share."""
