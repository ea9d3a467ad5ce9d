package rules

import (
	"slices"

	"github.com/earmark-go/earmark/token"
)

// version is one of the ledger's transactions that were submitted for a job.
type version struct {
	// Ref is empty if the version is known only from a settle by the job's id, which was then reverted.
	Ref string `json:"ref"`
	// Inputs are only those that it is known to spend, since sharing one is what makes a replacement safe: what
	// was pinned under Ref and not released by force, or else what it was settled with.
	Inputs []token.ID `json:"inputs"`
}

// versions returns t's versions, also a lone one that the record does not list. t must be open.
func (v *View) versions(t *tx) []version {
	if len(t.Versions) > 0 || t.Ref == "" {
		return t.Versions
	}
	var inputs []token.ID
	for _, row := range v.holding(t) {
		if row.Pinned() {
			inputs = append(inputs, row.ID())
		}
	}
	for _, l := range t.Lost {
		inputs = append(inputs, l.ID)
	}
	return []version{{t.Ref, inputs}}
}

// refs returns the refs of t's versions, oldest first.
func (t *tx) refs() (refs []string) {
	if len(t.Versions) == 0 && t.Ref != "" {
		return []string{t.Ref}
	}
	for _, version := range t.Versions {
		if version.Ref != "" {
			refs = append(refs, version.Ref)
		}
	}
	return refs
}

func (t *tx) latestRef() string {
	if refs := t.refs(); len(refs) > 0 {
		return refs[len(refs)-1]
	}
	return ""
}

func (t *tx) hasRef(ref string) bool { return ref != "" && (t.Ref == ref || t.versionOf(ref) >= 0) }

func (t *tx) versionOf(ref string) int {
	return slices.IndexFunc(t.Versions, func(v version) bool { return v.Ref == ref })
}

// setInputs lists a version with these inputs, in its place if it has one.
func (t *tx) setInputs(ref string, inputs []token.ID) {
	t.Versions = slices.Clone(t.Versions)
	if i := t.versionOf(ref); i >= 0 {
		t.Versions[i].Inputs = inputs
	} else {
		t.Versions = append(t.Versions, version{ref, inputs})
	}
}

// accept notes which version the ledger accepted, and what that turned out to spend. An empty ref says that it
// is not known which.
func (t *tx) accept(ref string, inputs []token.ID) {
	t.Ref = ref
	if ref != "" && len(t.Versions) > 0 {
		t.setInputs(ref, inputs)
		if len(t.Versions) == 1 {
			t.Versions = nil
		}
	}
}

// dropInputs takes tokens that were released by force out of every version.
func (t *tx) dropInputs(released func(token.ID) bool) {
	t.Versions = slices.Clone(t.Versions)
	for i := range t.Versions {
		t.Versions[i].Inputs = slices.DeleteFunc(slices.Clone(t.Versions[i].Inputs), released)
	}
}

// dropVersion gives up one of t's several versions.
func (t *tx) dropVersion(ref string) {
	t.Versions = slices.DeleteFunc(slices.Clone(t.Versions), func(v version) bool { return v.Ref == ref })
	t.Ref = t.latestRef()
}

// neededOnlyBy returns a test for being an input of one of t's several versions, and of no other.
func (t *tx) neededOnlyBy(ref string) func(token.ID) bool {
	var others []token.ID
	for _, version := range t.Versions {
		if version.Ref != ref {
			others = append(others, version.Inputs...)
		}
	}
	own, shared := among(t.Versions[t.versionOf(ref)].Inputs), among(others)
	return func(id token.ID) bool { return own(id) && !shared(id) }
}

// without returns those of ids that are not among others.
func without(ids, others []token.ID) []token.ID {
	return slices.DeleteFunc(slices.Clone(ids), among(others))
}

// union returns a, and then those of b that it lacks.
func union(a, b []token.ID) []token.ID { return slices.Concat(a, without(b, a)) }
