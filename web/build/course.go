package main

import (
	handler "github.com/kvplay/kvplay/internal/site"
	"github.com/kvplay/kvplay/templates"
	"github.com/kvplay/kvplay/web/lessons"
)

// addCourse renders /learn/ and its lessons.
func (s *site) addCourse() error {
	course, err := lessons.Course()
	if err != nil {
		return err
	}
	page := func(root string) templates.Page { return handler.PageWith(s.manifest, root, "learn.css", "learn.js") }
	for i, lesson := range course {
		html := templates.CourseLesson(page("../../"), course, i)
		if s.files["learn/"+lesson.Name+"/index.html"], err = render(html); err != nil {
			return err
		}
	}
	s.files["learn/index.html"], err = render(templates.CourseIndex(page("../"), course))
	return err
}
