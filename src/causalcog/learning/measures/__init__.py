"""Takes the measures of people's responses that several analyses share."""
