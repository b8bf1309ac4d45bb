"""The Game of 24: make 24 from four numbers with +, -, * and /, in exact fractions."""
