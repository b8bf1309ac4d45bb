"""The panels. They only draw."""
