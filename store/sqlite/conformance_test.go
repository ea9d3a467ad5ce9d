package sqlite_test

import (
	"testing"

	"github.com/earmark-go/earmark/internal/testkit/sqlitefile"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/sqlite"
	"github.com/earmark-go/earmark/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Database {
		file := sqlitefile.New(t)
		return storetest.Database{Open: func(int) (store.Store, error) { return sqlite.Open(t.Context(), file, sqlite.Options{}) }}
	})
}
