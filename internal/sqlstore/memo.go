package sqlstore

// memoSize is how many values one generation of a Memo keeps.
const memoSize = 64 << 10

// Memo is a map that forgets its older half when it is full. The zero value is empty.
type Memo[K comparable, V any] struct{ young, old map[K]V }

// Get returns the zero value for a key that it does not have.
func (m *Memo[K, V]) Get(key K) V {
	if v, ok := m.young[key]; ok {
		return v
	}
	return m.old[key]
}

// Set stores v if keep is set, and else forgets key.
func (m *Memo[K, V]) Set(key K, v *V, keep bool) {
	if !keep {
		delete(m.young, key)
		delete(m.old, key)
		return
	}
	if m.young == nil || len(m.young) == memoSize {
		m.young, m.old = map[K]V{}, m.young
	}
	m.young[key] = *v
}
