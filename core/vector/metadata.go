package vector

import (
	"maps"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// hintKeys tune the library that ArcadeDB builds its graphs with.
var hintKeys = []string{
	"addHierarchy", "alphaDiversityRelaxation", "buildGraphNow", "graphBuildCacheSize", "inactivityRebuildTimeoutMs", "locationCacheSize",
	"mutationsBeforeRebuild", "neighborOverflowFactor", "pqCenterGlobally", "pqClusters", "pqSubspaces", "pqTrainingLimit", "storeVectorsInGraph",
}

func (s *Settings) fields() (numbers map[string]*int, texts map[string]*string) {
	return map[string]*int{"dimensions": &s.Dimensions, "maxConnections": &s.MaxConnections, "beamWidth": &s.BeamWidth, "efSearch": &s.EfSearch},
		map[string]*string{"similarity": (*string)(&s.Similarity), "quantization": &s.Quantization, "idPropertyName": &s.IDProperty}
}

// MetadataKeys lists the keys that FromMetadata takes.
func MetadataKeys() []string {
	numbers, texts := new(Settings).fields()
	return slices.Concat(slices.Sorted(maps.Keys(numbers)), slices.Sorted(maps.Keys(texts)), []string{"encoding"}, hintKeys)
}

// FromMetadata reads the settings from the map of a CREATE INDEX, and completes them.
func FromMetadata(metadata []value.Entry) *Settings {
	var s Settings
	numbers, texts := s.fields()
	for _, entry := range metadata {
		switch key, text := strings.Clone(entry.Key), strings.Clone(entry.Value.String()); {
		case !slices.Contains(MetadataKeys(), key):
			fault.Raise(fault.Schema, "a vector index has no setting %q%s", key, fault.Suggest(key, MetadataKeys()))
		case entry.Value.IsNull():
		case numbers[key] != nil:
			number, _ := value.ParseNumber(text)
			n, whole := number.AsInt()
			if !whole || n < 1 {
				fault.Raise(fault.Schema, "a vector index's %s must be a positive whole number, but is %s", key, entry.Value.Quoted())
			}
			*numbers[key] = int(n)
		case texts[key] != nil:
			*texts[key] = text
		case key == "encoding" && !strings.EqualFold(text, "FLOAT32"):
			fault.Raise(fault.Unsupported, "vectors are stored as FLOAT32, not as %s; quantization: 'INT8' makes the index small", text)
		case s.Hints == nil:
			s.Hints = map[string]string{key: text}
		default:
			s.Hints[key] = text
		}
	}
	if s.Dimensions == 0 {
		fault.Raise(fault.Schema, "a vector index needs its dimensions, as in METADATA {dimensions: 384}")
	}
	return s.Complete()
}

// Metadata is the reverse of FromMetadata.
func (s *Settings) Metadata() (metadata []value.Entry) {
	numbers, texts := s.fields()
	for _, key := range MetadataKeys() {
		hint, hinted := s.Hints[key]
		v, isNumber := value.ParseNumber(hint)
		switch {
		case numbers[key] != nil:
			v = value.OfInt(*numbers[key])
		case texts[key] != nil:
			v = value.OfString(*texts[key])
		case !hinted:
			continue
		case hint == "true" || hint == "false":
			v = value.OfBool(hint == "true")
		case !isNumber:
			v = value.OfString(hint)
		}
		metadata = append(metadata, value.Entry{Key: key, Value: v})
	}
	return metadata
}
