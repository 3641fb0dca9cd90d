package main

// addPages renders the pages that are the same for everyone.
func (s *site) addPages() error {
	return nil
}
