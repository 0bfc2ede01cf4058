"""What the models are told of each candidate. A function here returns named columns."""
