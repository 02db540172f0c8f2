"""What is known of the whole game: its entities, their fields, and facts about them."""
