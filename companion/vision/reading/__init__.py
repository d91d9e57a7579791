"""The models, and finding and naming pieces with them."""
