"""What is measured on people's responses, for several analyses to share."""
