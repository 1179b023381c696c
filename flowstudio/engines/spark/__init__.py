"""Running a recipe's query on Spark. Only `sessions` imports pyspark, and only when it runs."""
