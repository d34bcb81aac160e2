"""The models and analyses of the two papers behind hatescreen. Nothing here serves."""
