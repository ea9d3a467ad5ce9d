package config_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/token"
)

func TestWait(t *testing.T) {
	for want, s := range map[time.Duration]config.Selector{
		15 * time.Second: {},
		2 * time.Second:  {NumRetries: 20, RetryInterval: 100 * time.Millisecond},
		0:                {RetryInterval: -1},
		math.MaxInt64:    {NumRetries: math.MaxInt32, RetryInterval: time.Hour},
	} {
		require.NoError(t, s.Validate())
		require.Equal(t, want, s.Wait())
		require.Equal(t, want, s.WithDefaults().Wait())
	}
}

func TestBoundsRiseToTheUsualValues(t *testing.T) {
	s := config.Selector{LeaseExpiry: 48 * time.Hour, RetryInterval: time.Hour}.WithDefaults()
	require.Equal(t, 48*time.Hour, s.MaxTTL)
	require.Equal(t, 3*time.Hour, s.MaxWait)
}

func TestPrecisionOf(t *testing.T) {
	s := config.Selector{Precision: 32, TMSPrecision: map[string]uint64{"default": 8, "net,,": 128, "net,ch": 256}}
	for id, want := range map[token.TMSID]uint64{
		{}:                              8,
		{Network: "net"}:                128,
		{Network: "net", Channel: "ch"}: 256,
		{Network: "net,ch"}:             32,
		{Network: "Net"}:                32,
	} {
		require.Equal(t, want, s.PrecisionOf(id), id)
	}
	require.EqualValues(t, 64, config.Selector{}.PrecisionOf(token.TMSID{}))
}
