"""Tables: reading, generating, editing and preparing them."""
