"""From a bundle to an ASK CLI project, and from there to Alexa and AWS."""
