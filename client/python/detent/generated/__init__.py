"""What comes from the schema. Written by `./dev generate`: do not edit."""
