package postgres

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/earmark-go/earmark/internal/sqlrow"
)

var (
	//go:embed sql/load.sql
	loadSQL string
	//go:embed sql/commit.sql
	commitSQL string
	//go:embed sql/totals.sql
	totalsSQL string
)

const noSort = "SELECT set_config('enable_sort', 'off', true)"

// columns are those that sqlrow.Stored reads.
var columns = strings.Replace(sqlrow.Columns, "amount", "amount::text AS digits", 1)

// statements name the store's schema, so that no later change of the search path can lead elsewhere.
type statements struct{ begin, now, load, loadLocked, commit, commitName, settings, fence string }

func statementsIn(schema string) statements {
	in := func(sql, lock string) string {
		return strings.NewReplacer("{schema}", schema, "{columns}", columns, "{lock}", lock).Replace(sql)
	}
	return statements{
		begin:      in("SELECT {schema}.earmark_begin($1, $2)", ""),
		now:        in("SELECT {schema}.earmark_now()", ""),
		load:       in(loadSQL, ""),
		loadLocked: in(loadSQL, "FOR UPDATE"),
		commit:     in(commitSQL, ""),
		commitName: fmt.Sprintf("earmark_commit_%08x", crc32.ChecksumIEEE([]byte(schema))),
		settings:   in("SELECT {schema}.earmark_settings($1, false)", ""),
		fence:      "SELECT setval($1 || '.earmark_fence', 1)",
	}
}
