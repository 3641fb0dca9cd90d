package scripting_test

import (
	"bytes"
	"testing"
)

// Work decides where a script pauses, and a snapshot shows how much has been done.
func TestAScriptDoesTheSameWorkAfterARestart(t *testing.T) {
	steady, broken := open(t), open(t)
	for range 2 {
		broken.restart()
		steady.do("EVAL", "return cjson.encode_number_precision()", "0")
		broken.do("EVAL", "return cjson.encode_number_precision()", "0")
	}
	want, err := steady.Snapshot()
	if got, _ := broken.Snapshot(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the snapshots differ: %v", err)
	}
}
