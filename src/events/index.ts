export {
  type EventDetails,
  EventRecorder,
  type EventRecorderOptions,
  type EventRecorderService,
} from "./EventRecorder.js"
