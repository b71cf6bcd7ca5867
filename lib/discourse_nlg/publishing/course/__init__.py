"""What a class needs: students' notebooks, slides and assignments."""
