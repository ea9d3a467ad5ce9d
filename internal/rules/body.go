package rules

import (
	"encoding/json"
	"fmt"

	"github.com/earmark-go/earmark/store"
)

// body is a row's body as the rules wrote it, so that the next rule in this process need not parse it.
type body[T any] struct{ value T }

func (b *body[T]) JSON() []byte {
	text, _ := json.Marshal(&b.value) // Nothing in a body can fail to encode.
	return text
}

// parse reads the body of a row, which may be nil. The slices that it sets are shared and must not be changed.
func parse[T any](row *store.Row, into *T) error {
	if row == nil || row.Body == nil {
		return nil
	}
	if b, typed := row.Body.(*body[T]); typed {
		*into = b.value
		return nil
	}
	var parsed T
	if err := json.Unmarshal(row.Body.JSON(), &parsed); err != nil {
		return fmt.Errorf("the stored row %q is malformed: %w", row.Name, err)
	}
	*into = parsed
	return nil
}

// bodyOf is parse within a rule.
func bodyOf[T any](v *View, row *store.Row) (value T) {
	if err := parse(row, &value); err != nil {
		v.fault = err
	}
	return value
}

// SettledRef returns the key of the ref under which a row's transaction was settled. No step will need that again.
func SettledRef(row *store.Row) (_ store.Key, found bool) {
	if row == nil || !row.Archived {
		return store.Key{}, false
	}
	b, typed := row.Body.(*body[record])
	if !typed || b.value.Ref == "" {
		return store.Key{}, false
	}
	return store.Key{TMS: row.TMS, Kind: KindTx, Name: b.value.Ref}, true
}

// WorthCaching reports a small row that a payment's next step will read.
func WorthCaching(row *store.Row) bool {
	const mostTokens = 64
	if row == nil {
		return false
	}
	if b, typed := row.Body.(*body[record]); typed {
		return b.value.RefOf != "" || !row.Archived && b.value.Listed <= mostTokens
	}
	return row.Kind == store.Token && !row.Archived && row.Holder != ""
}
