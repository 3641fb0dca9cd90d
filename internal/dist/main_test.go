package main

import "testing"

func TestNPMVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3":            "1.2.3",
		"v1.2.3-4-gabc1234": "1.2.3-4-gabc1234",
		"0123456-dirty":     "0.0.0-g0123456-dirty",
		"spring_2027":       "0.0.0-gspring-2027",
	} {
		if got := npmVersion(described); got != want {
			t.Errorf("%s gave %s, want %s", described, got, want)
		}
	}
}
