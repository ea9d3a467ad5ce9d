// Package redis keeps one allowance for all processes in Redis or Valkey: a single node or a
// cluster. One script call decides a request, by the server's clock, and a key expires once its
// bucket is full.
package redis

import (
	"context"
	_ "embed"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/rueidis"
	"golang.org/x/sync/errgroup"

	"github.com/earmark-go/earmark/internal/storeurl"
	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

const keyPrefix = "earmark:ratelimit:"

var (
	//go:embed take.lua
	takeSource string
	take       = rueidis.NewLuaScript(takeSource)
)

// Open connects to redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS. A cluster is
// found from any one node, and ?addr=HOST:PORT names others. The server must answer now, so that a
// wrong address is not mistaken for an outage. The caller closes the limiter.
func Open(ctx context.Context, url string, cfg ratelimit.SharedConfig) (*ratelimit.SharedLimiter, error) {
	options, err := storeurl.Parse("rateLimitStore", url, rueidis.ParseURL)
	if err != nil {
		return nil, err
	}
	options.DisableCache = true
	options.PipelineMultiplex = -1 // one connection to a node makes the longest pipelines
	s, err := connect(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("%w: rateLimitStore: %w", token.ErrUnavailable, err)
	}
	return ratelimit.NewShared(s, cfg)
}

type store struct{ client rueidis.Client }

func connect(ctx context.Context, options rueidis.ClientOption) (store, error) {
	client, err := rueidis.NewClient(options)
	if err != nil {
		return store{}, err
	}
	s := store{client}
	// A charge to the empty wallet, which nothing else meters, shows that this user may do all it needs.
	if _, err := s.Take(ctx, []ratelimit.Bucket{{Interval: time.Microsecond, Refill: time.Second}}); err != nil {
		client.Close()
		return store{}, err
	}
	return s, nil
}

func (s store) Take(ctx context.Context, buckets []ratelimit.Bucket) ([]time.Duration, error) {
	waits := make([]time.Duration, len(buckets))
	if s.client.Mode() != rueidis.ClientModeCluster {
		return waits, s.run(ctx, buckets, waits)
	}
	// A cluster keeps a script to the keys of one slot. The client pipelines these calls by node.
	var calls errgroup.Group
	for i := range buckets {
		calls.Go(func() error { return s.run(ctx, buckets[i:i+1], waits[i:i+1]) })
	}
	return waits, calls.Wait()
}

func (s store) run(ctx context.Context, buckets []ratelimit.Bucket, waits []time.Duration) error {
	keys, args := make([]string, len(buckets)), make([]string, 2*len(buckets))
	for i, b := range buckets {
		keys[i], args[2*i], args[2*i+1] = keyPrefix+b.Key(), micros(b.Interval), micros(b.Refill)
	}
	replies, err := take.Exec(ctx, s.client, keys, args).AsIntSlice()
	for i, wait := range replies {
		waits[i] = time.Duration(wait) * time.Microsecond
	}
	return err
}

func (s store) Close() error {
	s.client.Close()
	return nil
}

func micros(d time.Duration) string { return strconv.FormatInt(d.Microseconds(), 10) }
