import { createRequire } from 'node:module';
import type { Type } from 'protobufjs';

/** The fields of the ONNX format that a multilayer network uses. Their numbers and types are the standard's. */
const SCHEMA = `syntax = "proto2";
message Model {
  optional int64 irVersion = 1; optional string producer = 2; optional Graph graph = 7;
  repeated OperatorSet operatorSets = 8; repeated Entry metadata = 14;
}
message OperatorSet { optional string domain = 1; optional int64 version = 2; }
message Entry { optional string key = 1; optional string value = 2; }
message Graph {
  repeated Node nodes = 1; optional string name = 2; repeated Tensor initializers = 5;
  repeated Port inputs = 11; repeated Port outputs = 12;
}
message Node {
  repeated string inputs = 1; repeated string outputs = 2; optional string name = 3; optional string operator = 4;
  repeated Attribute attributes = 5; optional string domain = 7;
}
message Attribute {
  optional string name = 1; optional float float = 2; optional int64 int = 3; optional Tensor tensor = 5;
  repeated float floats = 7; repeated int64 ints = 8; optional int32 type = 20;
}
message Tensor {
  repeated int64 dims = 1; optional int32 type = 2; repeated float floats = 4; repeated int64 ints = 7;
  optional string name = 8; optional bytes raw = 9; repeated double doubles = 10; repeated Entry external = 13;
}
message Port { optional string name = 1; optional PortType type = 2; }
message PortType { optional TensorType tensor = 1; }
message TensorType { optional int32 element = 1; optional Shape shape = 2; }
message Shape { repeated Dimension dims = 1; }
message Dimension { optional int64 size = 1; optional string name = 2; }`;

export const ELEMENT = { float: 1, int64: 7, double: 11 } as const;
export const INT_ATTRIBUTE = 2;
/** The metadata entry that holds what a graph cannot: names, units, the domain and provenance. */
export const METADATA_KEY = 'tickwire';

interface Entry {
  key: string;
  value: string;
}

export interface Tensor {
  name?: string;
  dims: number[];
  type: number;
  raw?: Uint8Array;
  floats?: number[];
  doubles?: number[];
  ints?: number[];
  external?: Entry[];
}

export interface Attribute {
  name: string;
  type?: number;
  float?: number;
  int?: number;
  tensor?: Tensor;
  floats?: number[];
  ints?: number[];
}

export interface OnnxNode {
  name?: string;
  operator: string;
  domain?: string;
  inputs: string[];
  outputs: string[];
  attributes: Attribute[];
}

export interface OnnxPort {
  name: string;
  type?: { tensor?: { element: number; shape?: { dims: { size?: number; name?: string }[] } } };
}

export interface Graph {
  name?: string;
  nodes: OnnxNode[];
  initializers: Tensor[];
  inputs: OnnxPort[];
  outputs: OnnxPort[];
}

export interface Model {
  irVersion?: number;
  producer?: string;
  graph?: Graph;
  operatorSets: { domain: string; version: number }[];
  metadata: Entry[];
}

let parsed: Type | undefined;

/** Every scenario imports this module, so the library is loaded only when an ONNX file is met. */
function modelType(): Type {
  parsed ??= createRequire(import.meta.url)('protobufjs')
    .parse(SCHEMA)
    .root.lookupType('Model') as Type;
  return parsed;
}

export const decodeModel = (bytes: Uint8Array): Model =>
  modelType().toObject(modelType().decode(bytes), { longs: Number, arrays: true }) as Model;

export const encodeModel = (model: Model): Uint8Array => modelType().encode(model).finish();
