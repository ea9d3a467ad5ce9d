package store_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func TestSetFateCopiesEveryFieldButTheToken(t *testing.T) {
	rows := rapid.MakeCustom[store.Row](rapid.MakeConfig{Types: map[reflect.Type]*rapid.Generator[any]{
		reflect.TypeFor[token.Quantity](): rapid.Map(rapid.Uint64(), token.NewQuantity).AsAny(),
	}})
	rapid.Check(t, func(t *rapid.T) {
		row, from := rows.Draw(t, "row"), rows.Draw(t, "from")
		want := from
		want.Token = row.Token
		row.SetFate(&from)
		require.Equal(t, want, row)
	})
}
