package hashed_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/internal/hashed"
)

// The hashes are few and lie on both sides of the table's end, so that items collide and wrap around.
func TestTableAgainstMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hashes := rapid.SliceOfN(rapid.Int64Range(-12, 12), 1, 40).Draw(t, "hashes")
		var table hashed.Table[int]
		model := map[int]*int{}
		for _, key := range rapid.SliceOfN(rapid.IntRange(0, len(hashes)-1), 50, 200).Draw(t, "toggled") {
			if item := model[key]; item != nil {
				table.Remove(uint64(hashes[key]), item)
				delete(model, key)
			} else {
				model[key] = &key
				table.Add(uint64(hashes[key]), &key)
			}
			for key, hash := range hashes {
				require.True(t, model[key] == table.Find(uint64(hash), func(item *int) bool { return *item == key }), key)
			}
		}
		all := map[int]*int{}
		for hash, item := range table.All() {
			require.Equal(t, uint64(hashes[*item]), hash)
			all[*item] = item
		}
		require.Equal(t, model, all)
	})
}
